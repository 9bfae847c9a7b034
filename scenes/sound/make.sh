#!/usr/bin/env bash
# The source of the pilot's sounds, which are all sums of sines. Needs ffmpeg with libvorbis.
set -euo pipefail
cd "$(dirname "$0")"

# synthesise FILE SECONDS EXPRESSION_OF_T
synthesise() {
    ffmpeg -v error -y -f lavfi -i "aevalsrc='$3':s=24000:d=$2" -fflags +bitexact -flags +bitexact -q:a 3 "$1"
}

# plucks BEAT_SECONDS GAIN NOTE...: a loop of MIDI notes, one a beat, in which - is a rest.
plucks() {
    local beat=$1 gain=$2 index=0 sum=0 note
    shift 2
    for note in "$@"; do
        local age="mod(t+($#-$index)*$beat,$#*$beat)" turn="2*PI*440*pow(2,($note-69)/12)"
        [[ $note == - ]] ||
            sum+="+$gain*min(1,300*$age)*exp(-6*$age)*(sin($turn*$age)+0.3*exp(-14*$age)*sin(4*$turn*$age))"
        index=$((index + 1))
    done
    echo "($sum)"
}

melody=$(plucks 0.25 0.16 72 - 76 79 - 76 72 - 74 - 77 81 - 79 77 - 76 - 79 84 - 81 79 76 77 76 74 71 72 - - -)
bass=$(plucks 0.5 0.24 48 55 52 55 50 57 53 57 48 55 52 57 43 50 48 55)
synthesise tune.ogg 8 "$melody+$bass"
synthesise pop.ogg 0.7 '0.7*min(1,400*t)*exp(-7*t)*sin(2*PI*(190*t+520*t*t)+2.5*sin(2*PI*19*t))'
synthesise thud.ogg 0.4 '0.9*min(1,600*t)*exp(-14*t)*sin(2*PI*(60*t+3*(1-exp(-35*t))))'

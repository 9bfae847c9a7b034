//! The shapes that a face may have, and what each maker of models calls them.

macro_rules! shapes {
    ($($variant:ident $key:literal $preset:literal $spellings:literal,)*) => {
        /// Left and right are the figure's own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Shape { $($variant,)* }

        impl Shape {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As a scene's `face` spells it.
            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key,)* }
            }

            /// Its VRM expression, or nothing.
            pub fn preset(self) -> &'static str {
                match self { $(Self::$variant => $preset,)* }
            }

            /// The names of its morphs, best first, as `MorphNames::find` takes them.
            pub fn spellings(self) -> &'static str {
                match self { $(Self::$variant => $spellings,)* }
            }
        }
    };
}

shapes! {
    MouthOpen "mouth_open" "" "mouthopen jawopen openmouth",
    Aa "aa" "aa" "visemeaa fclmtha aa a vrcvaa あ",
    Ih "ih" "ih" "visemei visemeih fclmthi ih i vrcvih い",
    Ou "ou" "ou" "visemeu visemeou fclmthu ou u vrcvou う",
    Ee "ee" "ee" "visemee fclmthe ee e vrcve vrcvee え",
    Oh "oh" "oh" "visemeo visemeoh fclmtho oh o vrcvoh お",
    Pp "pp" "" "visemepp vrcvpp",
    Ff "ff" "" "visemeff vrcvff",
    Nn "nn" "" "visemenn vrcvnn",
    Blink "blink" "blink" "fcleyeclose eyesclosed eyesclose eyeclosed eyeclose blink まばたき",
    BlinkL "blink_l" "blinkLeft" "eyeblinkleft fcleyecloseleft blinkleft eyesclosedleft eyeclosedleft",
    BlinkR "blink_r" "blinkRight" "eyeblinkright fcleyecloseright blinkright eyesclosedright eyeclosedright",
    LookLeft "look_left" "lookLeft" "eyelookoutleft+eyelookinright lookleft",
    LookRight "look_right" "lookRight" "eyelookinleft+eyelookoutright lookright",
    LookUp "look_up" "lookUp" "eyelookup* lookup",
    LookDown "look_down" "lookDown" "eyelookdown* lookdown",
    EyesWide "eyes_wide" "" "eyewide* fcleyespread eyeswide",
    BrowsUp "brows_up" "" "fclbrwsurprised browsup browup",
    BrowUpL "brow_up_l" "" "browouterupleft browsupleft browupleft",
    BrowUpR "brow_up_r" "" "browouterupright browsupright browupright",
    BrowsDown "brows_down" "" "fclbrwangry browsdown browdown",
    BrowDownL "brow_down_l" "" "browdownleft browsdownleft",
    BrowDownR "brow_down_r" "" "browdownright browsdownright",
    BrowsInnerUp "brows_inner_up" "" "browinnerup* fclbrwsorrow",
    Happy "happy" "happy" "fclalljoy happy joy",
    Amused "amused" "relaxed" "fclallfun amused relaxed fun",
    Sad "sad" "sad" "fclallsorrow sad sorrow",
    Angry "angry" "angry" "fclallangry angry anger",
    Surprised "surprised" "surprised" "fclallsurprised surprised surprise",
    Afraid "afraid" "" "afraid fear scared",
    Disgusted "disgusted" "" "disgusted disgust",
    Thinking "thinking" "" "thinking",
    Skeptical "skeptical" "" "skeptical",
}

/// Ways of moving one feature. A face uses one maker's way for each, and never a mixture.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Mouth,
    Lids,
    Gaze,
}

impl Shape {
    pub fn feature(self) -> Option<Feature> {
        if self <= Self::Nn {
            Some(Feature::Mouth)
        } else if self <= Self::BlinkR {
            Some(Feature::Lids)
        } else if self <= Self::LookDown {
            Some(Feature::Gaze)
        } else {
            None
        }
    }
}

/// For each of `Viseme::ALL`: its own shape, how open the mouth is without that, and ARKit's morphs for its lips.
pub const VISEMES: [(Option<Shape>, f32, Recipe); 9] = [
    (None, 0.0, &[]),
    (Some(Shape::Pp), 0.0, &[("mouthpress*", 0.5)]),
    (Some(Shape::Ih), 0.2, &[("mouthstretch*", 0.3)]),
    (Some(Shape::Ee), 0.55, &[("mouthstretch*", 0.2)]),
    (Some(Shape::Aa), 1.0, &[]),
    (Some(Shape::Oh), 0.65, &[("mouthfunnel", 0.6)]),
    (Some(Shape::Ou), 0.3, &[("mouthpucker", 0.8)]),
    (Some(Shape::Ff), 0.12, &[("mouthrolllower", 0.6)]),
    (Some(Shape::Nn), 0.45, &[]),
];

/// The names of morphs, with their weights.
pub type Recipe = &'static [(&'static str, f32)];

/// How an emotion is shown by a face that has no one shape for it.
pub struct Emotion {
    pub shape: Shape,
    /// ARKit's morphs for the cheeks, nose, lips and eyes. The brows and lids follow the look's axes.
    pub recipe: Recipe,
    /// How far the mouth hangs open between lines.
    pub agape: f32,
    /// What a face with neither those morphs nor brows mixes instead.
    pub stand_ins: &'static [(Shape, f32)],
}

pub const EMOTIONS: [Emotion; 9] = [
    Emotion {
        shape: Shape::Happy,
        recipe: &[("mouthsmile*", 0.85), ("cheeksquint*", 0.5), ("eyesquint*", 0.25)],
        agape: 0.16,
        stand_ins: &[(Shape::Amused, 1.0)],
    },
    Emotion {
        shape: Shape::Amused,
        recipe: &[("mouthsmile*", 0.4), ("mouthsmileleft", 0.3), ("cheeksquint*", 0.3)],
        agape: 0.0,
        stand_ins: &[(Shape::Happy, 0.6)],
    },
    Emotion {
        shape: Shape::Sad,
        recipe: &[("mouthfrown*", 0.85), ("mouthshruglower", 0.4)],
        agape: 0.0,
        stand_ins: &[],
    },
    Emotion {
        shape: Shape::Angry,
        recipe: &[("mouthfrown*", 0.55), ("nosesneer*", 0.45), ("mouthpress*", 0.4), ("eyesquint*", 0.35)],
        agape: 0.0,
        stand_ins: &[],
    },
    Emotion { shape: Shape::Surprised, recipe: &[("mouthfunnel", 0.3)], agape: 0.45, stand_ins: &[] },
    Emotion {
        shape: Shape::Afraid,
        recipe: &[("mouthstretch*", 0.7), ("mouthfrown*", 0.45)],
        agape: 0.28,
        stand_ins: &[(Shape::Sad, 0.55), (Shape::Surprised, 0.55)],
    },
    Emotion {
        shape: Shape::Disgusted,
        recipe: &[("nosesneer*", 0.9), ("mouthupperup*", 0.55), ("mouthfrown*", 0.7)],
        agape: 0.12,
        stand_ins: &[(Shape::Angry, 0.6), (Shape::Sad, 0.3)],
    },
    Emotion {
        shape: Shape::Thinking,
        recipe: &[
            ("mouthleft", 0.35),
            ("mouthpress*", 0.4),
            ("eyelookup*", 0.5),
            ("eyelookoutleft+eyelookinright", 0.45),
        ],
        agape: 0.0,
        stand_ins: &[(Shape::LookUp, 0.5), (Shape::LookLeft, 0.4)],
    },
    Emotion {
        shape: Shape::Skeptical,
        recipe: &[("mouthpress*", 0.4), ("mouthsmileright", 0.2), ("mouthfrownleft", 0.45)],
        agape: 0.0,
        stand_ins: &[(Shape::Angry, 0.35)],
    },
];

//! Flags as they were typed, so that a job hands on every one of them, whatever flags there are.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches};

pub enum Given {
    Switch,
    Text(OsString),
    Path(PathBuf),
}

/// The arguments `T`, and those of their flags that have a value, by their long names.
pub struct Recorded<T> {
    parsed: T,
    pub flags: Vec<(String, Given)>,
}

impl<T> Deref for Recorded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.parsed
    }
}

impl<T: Args> FromArgMatches for Recorded<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Vec::new();
        for argument in T::augment_args(Command::new("")).get_arguments() {
            let Some(name) = argument.get_long() else { continue };
            let id = argument.get_id().as_str();
            if !argument.get_action().takes_values() {
                if matches.get_flag(id) {
                    flags.push((name.into(), Given::Switch));
                }
                continue;
            }
            let is_path = matches.try_get_one::<PathBuf>(id).is_ok();
            for value in matches.get_raw(id).into_iter().flatten() {
                flags.push((name.into(), if is_path { Given::Path(value.into()) } else { Given::Text(value.into()) }));
            }
        }
        Ok(Self { parsed: T::from_arg_matches(matches)?, flags })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl<T: Args> Args for Recorded<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

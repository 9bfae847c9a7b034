//! The names of the acts. An act involves things, places or other figures, so only a scene can play one.

macro_rules! acts {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Act { $($variant,)* }

        impl Act {
            /// Each with its name and what it does.
            pub const ALL: &[(Self, &str, &str)] = &[$((Self::$variant, $name, $summary),)*];
        }
    };
}

acts! {
    Run "run" "Runs somewhere, or on the spot.",
    Sit "sit" "Goes to a seat and sits down on it.",
    Stand "stand" "Gets up.",
    Reach "reach" "Puts a palm on something, and keeps it there.",
    PickUp "pick_up" "Goes to a thing and takes it in one hand.",
    PutDown "put_down" "Carries a thing somewhere and leaves it there.",
    Give "give" "Hands a thing to another, who reaches for it.",
    Drink "drink" "Tips a thing to its mouth, and goes on holding it.",
    Wipe "wipe" "Goes to a surface and rubs it in circles.",
    Handshake "handshake" "Meets another and shakes hands.",
    Hug "hug" "Meets another and hugs them.",
    Wave "wave" "Raises a hand and waves it.",
    Shrug "shrug" "Lifts its shoulders and spreads its hands.",
    Laugh "laugh" "Throws back its head, and then doubles up.",
    ShakeHead "shake_head" "Turns its head from side to side.",
    Cheer "cheer" "Jumps with its fists in the air.",
    Think "think" "Puts a hand to its chin and looks up.",
    DoubleTake "double_take" "Glances at something, looks away, and snaps back to it.",
}

impl Act {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, own, _)| *own == name).map(|&(act, ..)| act)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

//! Public option structs that can gain a field without breaking a caller.

/// Declares a non-exhaustive struct with public fields, their defaults, and a chainable setter for
/// each. `as Type` gives the setter another argument type, which converts into the field's.
macro_rules! settings {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty $(as $given:ty)? = $default:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            $(
                $(#[$field_doc])*
                #[must_use]
                pub fn $field(mut self, value: $crate::base::settings::settings!(@first $($given,)? $type)) -> Self {
                    self.$field = value.into();
                    self
                }
            )*
        }
    };
    (@first $first:ty $(, $other:ty)?) => { $first };
}

pub(crate) use settings;

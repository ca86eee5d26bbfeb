//! Everything that can go wrong, worded for the person who passed the arguments.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("`x` has missing values. Remove them, or set `na.rm = TRUE`.")]
    Missing,
    #[error("`x` has infinite values. Remove them, or replace them with finite ones.")]
    Infinite,
    #[error("`x` has {0} usable value(s). Give at least two, not missing and of positive weight.")]
    TooFew(usize),
    #[error("`x` has a value, {0}, outside `bounds`. Widen `bounds`, or remove the value.")]
    OutOfBounds(f64),
    #[error(
        "Every row of `x` is censored on the same side, so nothing says where the values lie. Give data with some events."
    )]
    AllCensored,
    #[error(
        "`x` has an interval that ends before it starts, or a row that ends before its entry. Correct or remove it."
    )]
    Reversed,
    #[error("`folds` leaves fewer than two folds once rows and atoms are set aside. Use more labels.")]
    TooFewFolds,
    #[error(
        "`transform = \"log\"` cannot take negative values. Give a lower bound in `bounds`, or use \"shifted_log\" or \"asinh\"."
    )]
    NegativeLog,
    #[error(
        "None of the `candidates` can be fitted to these data. Add a family that takes any sample, such as `est_kernel()`."
    )]
    NothingFits,
    #[error("`{0}` is not a known option.")]
    UnknownOption(String),
    #[error("{what} integrates to {}, not to 1. Give a density; if its mass is narrow and far from zero, rescale it.", crate::numeric::brief(*mass))]
    NotADensity { what: String, mass: f64 },
    #[error(
        "The fit is damaged: its `{0}` cannot describe a law. Fit the data again, or read an intact copy."
    )]
    Damaged(&'static str),
    /// A function of the caller's failed; the caller holds the reason.
    #[error("A user-supplied function failed.")]
    Callback,
    #[error("vfoldrobust failed internally ({0}). Please report this with the call.")]
    Internal(String),
    #[error("Interrupted.")]
    Interrupted,
}

impl Error {
    /// A stable word for the kind of failure, from which R builds a condition class.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Missing | Self::Infinite | Self::TooFew(_) | Self::AllCensored | Self::Reversed => "data",
            Self::OutOfBounds(_) => "bounds",
            Self::TooFewFolds => "folds",
            Self::NegativeLog | Self::NothingFits | Self::UnknownOption(_) => "candidates",
            Self::NotADensity { .. } => "density",
            Self::Damaged(_) => "fit",
            Self::Internal(_) => "internal",
            Self::Callback => "callback",
            Self::Interrupted => "interrupt",
        }
    }
}

/// Declares an enum whose variants are chosen, and printed, by name.
macro_rules! named_options {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_doc])* $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let known = Self::ALL.iter().find(|option| option.name() == text);
                known.copied().ok_or_else(|| $crate::Error::UnknownOption(text.into()))
            }
        }
    };
}
pub(crate) use named_options;

//! Every margin of the search, in one table, and a switch for each technique.
//!
//! Scores are in centipawns, reductions in 1/1024 of a ply, and weights on history in 1/1024.

/// A tunable number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParamSpec {
    /// Its name, also as a UCI option.
    pub name: &'static str,
    /// The value that ships.
    pub default: i32,
    /// The least value allowed.
    pub min: i32,
    /// The greatest value allowed.
    pub max: i32,
    /// A change just large enough to matter, by which a tuner perturbs it.
    pub step: i32,
}

/// Why a parameter cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParamError {
    /// No parameter has the name.
    #[error("the search has no parameter `{0}`")]
    Unknown(String),
    /// The value is outside the range that follows the name.
    #[error("`{0}` must be between {1} and {2}")]
    OutOfRange(String, i32, i32),
}

macro_rules! params {
    (
        switches { $($switch:ident,)* }
        numbers { $($name:ident = $default:literal in $min:literal..=$max:literal by $step:literal,)* }
    ) => {
        /// The search's margins and switches. Their names and ranges follow the search, and may
        /// change in any release.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $(pub(crate) $switch: bool,)*
            $(pub(crate) $name: i32,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($switch: true,)* $($name: $default,)* }
            }
        }

        impl Params {
            /// The numbers that can be tuned.
            pub const SPECS: &[ParamSpec] = &[$(ParamSpec {
                name: stringify!($name), default: $default, min: $min, max: $max, step: $step,
            }),*];

            /// The techniques that can be set to 0, to measure what they are worth.
            pub const SWITCHES: &[&str] = &[$(stringify!($switch)),*];

            /// Sets a number or a switch by name.
            pub fn set(&mut self, name: &str, value: i32) -> Result<(), ParamError> {
                let within = |min, max| {
                    let error = || ParamError::OutOfRange(name.into(), min, max);
                    (min..=max).contains(&value).then_some(value).ok_or_else(error)
                };
                match name.to_ascii_lowercase().as_str() {
                    $(stringify!($switch) => self.$switch = within(0, 1)? == 1,)*
                    $(stringify!($name) => self.$name = within($min, $max)?,)*
                    _ => return Err(ParamError::Unknown(name.into())),
                }
                Ok(())
            }
        }
    };
}

params! {
    switches {
        use_table,
        use_history,
        use_correction,
        use_razoring,
        use_reverse_futility,
        use_null_move,
        use_probcut,
        use_futility,
        use_late_move_pruning,
        use_exchange_pruning,
        use_late_move_reductions,
        use_internal_reductions,
        use_extensions,
        spare_checks,
        spare_cornered_kings,
    }
    numbers {
        aspiration_width = 14 in 4..=60 by 3,
        aspiration_growth_percent = 50 in 20..=150 by 10,

        razoring_margin = 220 in 80..=600 by 25,
        reverse_futility_depth = 10 in 3..=16 by 1,
        reverse_futility_margin = 62 in 25..=160 by 7,
        reverse_futility_improving = 55 in 0..=150 by 10,
        null_move_margin = 110 in 0..=400 by 20,
        null_move_margin_per_ply = 14 in 0..=50 by 3,
        null_move_reduction = 4200 in 2048..=7000 by 300,
        null_move_reduction_per_ply = 330 in 100..=600 by 30,
        null_move_reduction_per_point = 6 in 0..=20 by 1,
        probcut_margin = 170 in 60..=400 by 20,
        hindsight_margin = 70 in 0..=250 by 15,

        late_move_base = 300 in 100..=800 by 40,
        late_move_growth = 95 in 40..=200 by 10,
        futility_depth = 8 in 2..=14 by 1,
        futility_margin = 90 in 0..=300 by 15,
        futility_margin_per_ply = 75 in 30..=200 by 10,
        history_pruning_margin = 3500 in 1000..=10000 by 400,
        quiet_exchange_margin = 20 in 5..=60 by 3,
        noisy_exchange_margin = 90 in 30..=200 by 10,
        quiescence_futility_margin = 140 in 30..=400 by 20,
        quiescence_exchange_margin = 30 in 0..=250 by 25,

        singular_depth = 6 in 4..=10 by 1,
        singular_margin = 16 in 6..=48 by 2,
        double_extension_margin = 14 in 0..=80 by 4,
        triple_extension_margin = 75 in 20..=250 by 12,

        reduction_base = 850 in 0..=2000 by 100,
        reduction_growth = 205 in 100..=350 by 15,
        reduction_noisy = 1000 in 0..=2500 by 150,
        reduction_pv = 700 in 0..=2048 by 150,
        reduction_former_pv = 700 in 0..=2048 by 150,
        reduction_cut_node = 1500 in 0..=3072 by 150,
        reduction_not_improving = 550 in 0..=2048 by 150,
        reduction_check = 900 in 0..=2048 by 150,
        reduction_killer = 700 in 0..=2048 by 150,
        reduction_noisy_table_move = 750 in 0..=2048 by 150,
        reduction_easy_refutations = 750 in 0..=2048 by 150,
        reduction_history = 95 in 20..=250 by 12,
        reduction_uncertainty = 5 in 0..=20 by 1,
        deeper_research_margin = 45 in 10..=150 by 8,
        shallower_research_margin = 8 in 0..=40 by 3,

        history_bonus_per_ply = 190 in 50..=450 by 25,
        history_bonus_max = 1900 in 600..=4000 by 200,
        history_malus_per_ply = 210 in 50..=500 by 25,
        history_malus_max = 1600 in 600..=4000 by 200,
        history_surprise_weight = 8 in 0..=24 by 2,
        correction_pawn_weight = 40 in 0..=120 by 6,
        correction_officer_weight = 30 in 0..=120 by 6,
        correction_sequence_weight = 30 in 0..=120 by 6,
        correction_rate = 40 in 10..=120 by 6,

        time_horizon = 22 in 12..=50 by 2,
        time_soft_percent = 70 in 35..=120 by 6,
        time_hard_percent = 400 in 150..=700 by 40,
        time_rival_percent = 150 in 50..=300 by 15,
        time_unstable_percent = 70 in 0..=200 by 12,
        time_drop_percent = 100 in 0..=300 by 20,
    }
}

impl Params {
    /// Wider margins and smaller reductions, since a study's best moves are those that look worst.
    pub(crate) fn for_studies(mut self) -> Self {
        for margin in [
            &mut self.reverse_futility_margin,
            &mut self.futility_margin,
            &mut self.futility_margin_per_ply,
            &mut self.late_move_base,
        ] {
            *margin = *margin * 8 / 3;
        }
        self.reduction_base = 0;
        self.reduction_check *= 2;
        self.reduction_noisy *= 2;
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_in_range_and_nothing_else_is_accepted() {
        let mut params = Params::default();
        for spec in Params::SPECS {
            assert_eq!(params.set(spec.name, spec.default), Ok(()));
            assert!(params.set(spec.name, spec.max + 1).is_err());
        }
        assert_eq!(params, Params::default());
        assert_eq!(params.set("nothing", 1), Err(ParamError::Unknown("nothing".into())));
    }
}

//! The search's margins, in one table, and a switch for each main technique.
//!
//! Scores are in centipawns, reductions in 1/1024 of a ply, and weights on history in 1/1024.
//! A few margins have a finer scale, which stands beside them in the rule that uses them.

use trebuchet_movegen::Role;

/// Reductions are added up in fractions of a ply.
pub(crate) const ONE_PLY: i32 = 1024;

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
    /// A change that costs a few Elo, by which a tuner perturbs it. Less would drown in the noise.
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
        untuned { $($fixed:ident = $value:literal in $least:literal..=$most:literal,)* }
    ) => {
        /// The search's margins and switches. Their names and ranges follow the search, and may
        /// change in any release.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $(pub(crate) $switch: bool,)*
            $(pub(crate) $name: i32,)*
            $(pub(crate) $fixed: i32,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($switch: true,)* $($name: $default,)* $($fixed: $value,)* }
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
                    $(stringify!($fixed) => self.$fixed = within($least, $most)?,)*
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
        // Also optimism, and the fading of a score toward the fifty-move limit.
        use_correction,
        use_razoring,
        use_reverse_futility,
        use_null_move,
        use_probcut,
        use_futility,
        // Also history pruning, and the like in quiescence.
        use_late_move_pruning,
        use_exchange_pruning,
        // Also hindsight.
        use_late_move_reductions,
        // Also the shallower search after the root fails high.
        use_internal_reductions,
        use_extensions,
        use_upcoming_repetition,
        // Without it, a move gets the same share of the clock however hard it is.
        use_soft_time_limit,
        spare_checks,
    }
    numbers {
        aspiration_width = 11 in 3..=60 by 4,
        aspiration_growth_percent = 26 in 20..=150 by 20,

        optimism = 40 in 0..=100 by 20,
        lead_growth = 25 in 0..=100 by 15,

        improving_margin = 165 in 0..=400 by 60,
        cornered_king_depth = 9 in 0..=12 by 2,
        razoring_margin = 150 in 60..=600 by 60,
        reverse_futility_depth = 11 in 3..=16 by 2,
        reverse_futility_margin = 30 in 10..=160 by 16,
        reverse_futility_growth = 53 in 0..=128 by 20,
        reverse_futility_uncertainty = 55 in 0..=128 by 22,
        reverse_futility_improving = 53 in 0..=150 by 25,
        reverse_futility_threat = 12 in 0..=200 by 35,
        null_move_margin = 95 in -100..=400 by 45,
        null_move_margin_per_ply = 12 in 0..=50 by 6,
        null_move_reduction = 4625 in 2048..=7000 by 700,
        null_move_reduction_per_ply = 312 in 100..=600 by 80,
        null_move_reduction_per_point = 6 in 0..=20 by 3,
        probcut_margin = 250 in 60..=400 by 55,
        probcut_improving = 69 in 0..=150 by 40,
        hindsight_margin = 82 in 0..=250 by 35,

        late_move_base = 560 in 100..=800 by 110,
        late_move_growth = 100 in 30..=200 by 30,
        futility_depth = 7 in 2..=14 by 2,
        futility_margin = 44 in 0..=300 by 45,
        futility_margin_per_ply = 46 in 20..=200 by 25,
        capture_futility_margin = 129 in 20..=400 by 45,
        capture_worth_percent = 165 in 100..=300 by 35,
        history_pruning_margin = 5564 in 1000..=12000 by 1300,
        quiet_exchange_margin = 29 in 5..=60 by 9,
        noisy_exchange_margin = 95 in 20..=200 by 28,
        check_exchange_margin = 123 in 20..=1000 by 45,
        quiescence_futility_margin = 195 in 20..=400 by 55,
        quiescence_exchange_margin = 65 in 0..=250 by 50,

        singular_depth = 6 in 4..=10 by 1,
        singular_margin = 8 in 6..=48 by 5,
        singular_former_pv_margin = 9 in 0..=48 by 10,
        shallow_singular_margin = 25 in 0..=200 by 20,
        double_extension_margin = 9 in 0..=80 by 10,
        double_extension_pv_margin = 174 in 20..=600 by 90,
        triple_extension_margin = 54 in 20..=250 by 30,

        reduction_base = 859 in 0..=2000 by 320,
        reduction_growth = 220 in 100..=350 by 40,
        reduction_noisy = 1000 in 0..=2500 by 450,
        reduction_pv = 950 in 0..=2048 by 450,
        reduction_window = 30 in 0..=80 by 15,
        reduction_former_pv = 1185 in 0..=2048 by 450,
        reduction_promising_pv = 700 in 0..=2048 by 450,
        reduction_deep_entry = 325 in 0..=2048 by 450,
        reduction_failed_entry = 254 in 0..=2048 by 450,
        reduction_cut_node = 2029 in 0..=3072 by 450,
        reduction_not_improving = 386 in 0..=2048 by 400,
        reduction_check = 700 in 0..=2048 by 450,
        reduction_killer = 1156 in 0..=2048 by 450,
        reduction_noisy_table_move = 965 in 0..=2048 by 450,
        reduction_easy_refutations = 788 in 0..=2048 by 450,
        reduction_history = 111 in 20..=250 by 35,
        reduction_uncertainty = 7 in 0..=20 by 3,
        reduction_deficit = 3 in 0..=12 by 2,
        reduction_raised_alpha = 600 in 0..=2048 by 450,
        deeper_research_margin = 41 in 10..=150 by 24,
        shallower_research_margin = 14 in 0..=40 by 7,

        history_bonus_per_ply = 271 in 50..=600 by 60,
        history_bonus_max = 3100 in 600..=4096 by 650,
        history_bonus_margin = 90 in 0..=400 by 55,
        history_malus_per_ply = 327 in 50..=600 by 60,
        history_malus_max = 2047 in 600..=4096 by 600,
        history_malus_fading = 65 in 0..=200 by 40,
        history_refuted_percent = 45 in 0..=150 by 25,
        history_kept_percent = 80 in 20..=100 by 18,
        history_surprise_weight = 17 in 0..=24 by 5,
        correction_pawn_weight = 29 in 0..=120 by 18,
        correction_officer_weight = 45 in 0..=120 by 14,
        correction_sequence_weight = 35 in 0..=120 by 18,
        correction_follow_up_weight = 22 in 0..=120 by 18,
        correction_rate = 44 in 5..=120 by 11,

        time_horizon = 18 in 12..=50 by 5,
        time_opening_horizon = 8 in 0..=30 by 5,
        time_soft_percent = 68 in 35..=120 by 16,
        time_hard_percent = 540 in 150..=700 by 120,
        time_rival_percent = 240 in 50..=300 by 50,
        time_unstable_percent = 62 in 0..=200 by 40,
        time_drop_percent = 170 in 0..=300 by 70,
    }
    // Games cannot tune these, which serve studies.
    untuned {
        // Unless this is 0, every null move is verified, to at least this share of the depth.
        null_move_verification_percent = 0 in 0..=100,
        // Alpha-beta alone solves most studies within this many nodes.
        study_head_start = 500_000 in 0..=1_000_000_000,
        // The nodes for mates, fortresses and forcing lines each, per 1,024 of alpha-beta's.
        study_early_share = 128 in 0..=16_384,
        // Their further nodes after the head start, per 1,024 of alpha-beta's.
        study_mate_share = 256 in 0..=16_384,
        study_fortress_share = 1024 in 0..=16_384,
        study_forcing_share = 2048 in 0..=16_384,
        // The same for the rival search, which in a middlegame does not wait for the head start.
        study_rival_share = 2048 in 0..=16_384,
        // The mate finder's while alpha-beta sees a clear win.
        study_mate_winning_share = 3072 in 0..=16_384,
        // Its further nodes from the start, in what looks like a mate problem.
        study_mate_rush_share = 8192 in 0..=65_536,
        // Enough for the short mates that a shallow search is expected to see.
        study_mate_nodes_per_ply = 500 in 0..=1_000_000,
    }
}

impl Params {
    /// The values for the very short searches of self-play, tuned by games at 700 nodes a move.
    /// With little history to order moves by, such a search trusts the evaluation more.
    pub fn for_self_play() -> Self {
        Self {
            aspiration_width: 21,
            razoring_margin: 78,
            reverse_futility_margin: 14,
            reverse_futility_growth: 12,
            late_move_base: 750,
            late_move_growth: 153,
            futility_margin: 5,
            futility_margin_per_ply: 23,
            capture_futility_margin: 186,
            quiet_exchange_margin: 24,
            noisy_exchange_margin: 125,
            check_exchange_margin: 156,
            quiescence_futility_margin: 239,
            quiescence_exchange_margin: 112,
            reduction_base: 712,
            reduction_growth: 276,
            reduction_noisy: 1264,
            reduction_pv: 1682,
            reduction_former_pv: 1417,
            reduction_cut_node: 1598,
            reduction_check: 481,
            history_bonus_per_ply: 360,
            history_malus_per_ply: 257,
            history_kept_percent: 100,
            history_surprise_weight: 21,
            ..Self::default().impartial()
        }
    }

    /// Wider margins and smaller reductions, since a study's best moves are those that look worst.
    pub(crate) fn for_studies(mut self) -> Self {
        for margin in [
            &mut self.reverse_futility_margin,
            &mut self.reverse_futility_growth,
            &mut self.futility_margin,
            &mut self.futility_margin_per_ply,
            &mut self.capture_futility_margin,
            &mut self.late_move_base,
        ] {
            *margin = *margin * 8 / 3;
        }
        self.use_razoring = false;
        self.null_move_verification_percent = self.null_move_verification_percent.max(50);
        self.cornered_king_depth = 0;
        self.check_exchange_margin = Role::Queen.value();
        self.reduction_base = 0;
        // After a sacrifice every move is far below alpha.
        self.reduction_deficit = 0;
        self.reduction_raised_alpha = 0;
        self.reduction_check += 3 * ONE_PLY / 2;
        self.reduction_noisy += ONE_PLY;
        self.impartial()
    }

    /// For scores that serve as labels or verdicts, which a player's hopes must not colour.
    fn impartial(self) -> Self {
        Self { optimism: 0, lead_growth: 0, ..self }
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

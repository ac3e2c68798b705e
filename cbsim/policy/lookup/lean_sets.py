"""Smaller versions of the sets in `feature_sets.py`, for weights that must be fast.

A network learns best with all its inputs and units, so training uses the full sets.
`benches/train_smaller.py` then fits a trained network into a lean set, and trains it until it is as strong
again.

The inputs that are left out mostly repeat what others say. They were found by taking out one input after
another, each time the one whose loss changed the fewest cards that mattered.
"""

from dataclasses import replace

from cbsim.policy.lookup import feature_sets as full
from cbsim.policy.lookup.chooser import Inputs, LookupCardFeatures, Widths


def _lean(
    features: LookupCardFeatures, widths: Widths, lead: str, follow: str, discard: str = ""
) -> LookupCardFeatures:
    """Return a set that does without the inputs that are named for each kind of network."""

    def without(inputs: Inputs, names: str) -> Inputs:
        left_out = names.split()
        return Inputs(
            tuple(each for each in inputs.seat if each.__name__ not in left_out),
            tuple(each for each in inputs.suit if each.__name__ not in left_out),
        )

    return replace(
        features,
        name=f"{features.name}-lean",
        lead=without(features.lead, lead),
        follow=without(features.follow, follow),
        discard=without(features.discard, discard),
        usual_widths=widths,
    )


PARTNERS_LEAN = _lean(
    full.PARTNERS_2,
    (16, 24, 24, 8, 32, 16),
    lead="trumps shape length unseen over_lowest",
    follow="top_trumps next_four over_candidate_3 over_candidates_1_and_2",
    discard="led_by",
)
MAKERS_LEAN = _lean(
    full.MAKERS_2,
    (16, 24, 24, 8, 32, 16),
    lead="trumps trump_beaters over_lowest voids",
    follow="later_voids trump_voids shape length_and_rounds over_candidates_1_and_2",
    discard="top_trumps side_masters over_lowest",
)
BAGS_LEAN = _lean(
    full.BAGS_AND_NILS_2,
    (16, 24, 24, 16, 16, 16),
    lead="trumps side_masters left_side_bags length unseen voids over_candidate_2 bottom_four",
    follow="unseen_of_led bottom_four over_candidates_1_and_2",
    discard="live_nils",
)
EXACT_LEAN = _lean(
    full.EXACT_2,
    (24, 32, 32, 24, 32, 16),
    lead="trump_voids exits_and_masters unseen over_candidate_2 ruffers next_four",
    follow="later_voids under_highest over_candidates_1_and_2 over_candidate_3_and_best",
)
COUNTERS_LEAN = _lean(
    full.COUNTERS_2,
    (24, 24, 24, 16, 32, 16),
    lead="trump_voids trump_beaters ruffing_chances length unseen",
    follow="unseen_of_led over_candidates_1_and_2",
)

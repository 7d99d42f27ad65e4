import numpy as np
import pytest
from scipy import stats

from nativegap import load_dataset, score_predictions
from nativegap.data.predictions import read_predictions
from nativegap.stats.differences import holm, independent_difference, paired_difference
from nativegap.stats.resampling import Sample
from nativegap.stats.reweighting import effective_size, rake


def simulated(random, mean, articles, equal=False, seeds=(0,)):
    """Right or wrong answers; articles differ in difficulty and, unless `equal`, in size."""
    sizes = (
        np.full(articles, 25) if equal else np.ceil(random.lognormal(3, 0.6, articles)).astype(int)
    )
    clusters = np.repeat(np.arange(articles), sizes)
    chance = random.beta(20 * mean, 20 * (1 - mean), articles)[clusters] + np.array(seeds)[:, None]
    return Sample.of(100 * (random.random(chance.shape) < chance), clusters)


@pytest.mark.parametrize("articles", [(24, 24), (48, 24), (48, 48)])
def test_the_interval_covers_the_true_gap_95_times_in_100(articles):
    random = np.random.default_rng(1)
    gaps = [
        independent_difference(
            simulated(random, 0.7, articles[0]), simulated(random, 0.65, articles[1])
        )
        for _ in range(2000)
    ]
    assert 0.93 <= np.mean([gap.low <= 5 <= gap.high for gap in gaps]) <= 0.97


def test_the_interval_also_covers_a_gap_that_varies_with_the_seed():
    random = np.random.default_rng(2)
    gaps = [
        independent_difference(
            simulated(random, 0.6, 36, seeds=random.normal(0, 0.05, 5)),
            simulated(random, 0.55, 36, seeds=[0] * 5),
        )
        for _ in range(1000)
    ]
    assert 0.93 <= np.mean([gap.low <= 5 <= gap.high for gap in gaps]) <= 0.97


def test_with_equal_articles_it_is_welchs_interval_on_their_means():
    random = np.random.default_rng(3)
    samples = simulated(random, 0.7, 48, equal=True), simulated(random, 0.65, 24, equal=True)
    ours = independent_difference(*samples)
    welch = stats.ttest_ind(
        *(s.scores.reshape(-1, 25).mean(axis=1) for s in samples), equal_var=False
    )
    assert (ours.low, ours.high) == pytest.approx(welch.confidence_interval(), abs=0.15)
    assert ours.p_value == pytest.approx(welch.pvalue, abs=0.015)


def test_with_unequal_articles_it_is_close_to_scipys_bootstrap():
    random = np.random.default_rng(4)
    samples = simulated(random, 0.7, 48), simulated(random, 0.65, 48)
    totals = [(np.bincount(s.clusters, s.scores[0]), np.bincount(s.clusters)) for s in samples]

    def gap(*drawn):
        return np.subtract(
            *(
                own[at].sum() / sizes[at].sum()
                for (own, sizes), at in zip(totals, drawn, strict=True)
            )
        )

    theirs = stats.bootstrap(
        [np.arange(48)] * 2, gap, method="percentile", rng=0
    ).confidence_interval
    ours = independent_difference(*samples)
    assert (ours.low, ours.high) == pytest.approx(theirs, abs=0.35)


def test_the_paired_test_is_the_t_test_on_article_means():
    random = np.random.default_rng(5)
    samples = simulated(random, 0.7, 30, equal=True), simulated(random, 0.66, 30, equal=True)
    theirs = stats.ttest_rel(*(s.scores.reshape(-1, 25).mean(axis=1) for s in samples))
    assert paired_difference(*samples).p_value == pytest.approx(theirs.pvalue, abs=0.015)


def test_a_gap_of_the_detectable_size_is_found_four_times_in_five():
    random = np.random.default_rng(6)

    def gaps(size):
        return [
            independent_difference(simulated(random, 0.6 + size, 36), simulated(random, 0.6, 36))
            for _ in range(500)
        ]

    null = gaps(0)
    detectable = np.mean([gap.detectable for gap in null])
    assert np.mean([gap.low > 0 for gap in gaps(detectable / 100)]) == pytest.approx(0.8, abs=0.06)
    assert null[0].growth_needed == pytest.approx((null[0].detectable / null[0].difference) ** 2)


def test_one_article_proves_nothing():
    gap = independent_difference(
        Sample.of([100] * 50, [0] * 50), Sample.of([0, 10] * 25, range(50))
    )
    assert (gap.low, gap.high, gap.p_value) == (-100, 100, 1)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_raking_matches_every_margin_and_leaves_out_what_it_cannot():
    random = np.random.default_rng(7)
    own = [random.choice(2, 500, p=[0.8, 0.2]), random.choice(3, 500)]
    target = [random.choice(2, 300), random.choice(4, 300, p=[0.6, 0.2, 0.1, 0.1])]
    weights, matched = rake(own, target)
    assert list(matched) == list(target[1] != 3)
    for ours, theirs in zip(own, target, strict=True):
        assert np.bincount(ours, weights) == pytest.approx(np.bincount(theirs[matched]))
    assert effective_size(np.array([1, 1, 2.0])) == pytest.approx(16 / 6)


def test_random_halves_of_xquad_are_inconclusive_and_a_planted_gap_is_found(public_data):
    predictions = read_predictions(public_data / "squad" / "predictions.match-lstm.json")
    items = score_predictions(load_dataset("xquad_en", data_dir=public_data), predictions).items
    whole = Sample.of([item["f1"] for item in items], [item["article"] for item in items])
    random = np.random.default_rng(8)
    null, planted = [], []
    for _ in range(1000):
        half = np.isin(whole.clusters, random.permutation(48)[:24])
        harmed = Sample.of(whole.scores * (random.random(len(whole)) > 0.2), whole.clusters)
        null.append(
            independent_difference(whole.weighted(half), whole.weighted(~half)).p_value >= 0.05
        )
        planted.append(independent_difference(whole.weighted(half), harmed.weighted(~half)).low > 0)
    assert 0.93 <= np.mean(null) <= 0.97
    assert np.mean(planted) > 0.95

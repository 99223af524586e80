"""Thematic fit against human ratings."""

from scipy.stats import spearmanr

from evaluation import data


def correlation(fit, name):
    """Spearman's rho over the ratings that `fit(verb, role, noun)` scores, and the share that it scores."""
    rows = data.gold(f"{name}.csv")
    pairs = [(fit(row["verb"], row["role"], row["noun"]), float(row["score"])) for row in rows]
    scored = [pair for pair in pairs if pair[0] is not None]
    return spearmanr(*zip(*scored, strict=True)).statistic, len(scored) / len(pairs)

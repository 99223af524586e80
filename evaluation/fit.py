"""Thematic fit against ratings: people's, or the model-labelled ones of `gold/thematic-fit.csv`."""

from scipy.stats import spearmanr

from evaluation import data


def correlation(fit, name, **columns):
    """Spearman's rho over the ratings that `fit(verb, role, noun)` scores, and the share that it scores."""
    rows = [row for row in data.gold(f"{name}.csv") if columns.items() <= row.items()]
    pairs = [(fit(row["verb"], row["role"], row["noun"]), float(row["score"])) for row in rows]
    scored = [pair for pair in pairs if pair[0] is not None]
    return spearmanr(*zip(*scored, strict=True)).statistic, len(scored) / len(pairs)

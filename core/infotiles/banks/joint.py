"""A bank grown on how well all its bands together classify, so that a redundant band gains nothing."""

import numpy as np
from scipy.special import softmax

from .._support.errors import InputError
from .._support.hosting import checkpoint
from .._support.threads import slices
from ..trees.leaves import split
from ..trees.nodes import ROOT, Node, children_of, column_of, depth_of
from .classifiers import shrunk_covariances

MAX_DEPTH = 8
FRAMES_SCORED = 5000
# Added to the true class's probability, so that a few hopeless frames do not decide.
PROBABILITY_FLOOR = 0.02


class JointGrowth:
    """Each step takes the split that most raises the log probability of the true class, under one normal
    for each class and channel."""

    def __init__(self, energies: np.ndarray, rows: np.ndarray, classes: np.ndarray, floor: float) -> None:
        self._depth = depth_of(energies.shape[-1])
        if self._depth > MAX_DEPTH:
            raise InputError(f"the joint criterion takes a depth of at most {MAX_DEPTH}, not {self._depth}")
        self._counts = np.bincount(classes)
        members = np.split(rows[classes.argsort(kind="stable")], self._counts.cumsum()[:-1])
        scored = np.random.default_rng(0).permutation(len(rows))[:FRAMES_SCORED]
        self._truth = classes[scored], np.arange(len(scored))
        self._channels = []
        for channel in energies.swapaxes(0, 1):
            means, scatters = map(
                np.array, zip(*(_moments(channel, own, floor) for own in members), strict=True)
            )
            logs, centre = np.log(np.maximum(channel[rows[scored]], floor)), means.mean(axis=0)
            covariances = shrunk_covariances(scatters, self._counts, 32)
            self._channels.append(((logs - centre).T.astype(np.float32, "C"), means - centre, covariances))
        self._banks: list[list[Node]] = [[ROOT]]
        self._score = self._scored([ROOT])
        self._promise: dict[Node, float] = {ROOT: np.inf}

    def of_size(self, size: int) -> list[Node]:
        while len(self._banks) < size:
            self._grow()
        return self._banks[size - 1]

    def _grow(self) -> None:
        """Gains mostly shrink as the bank grows, so a split is tried again only if its old gain leads."""
        leaves, tried = self._banks[-1], set()
        while (best := max(self._promise, key=self._promise.__getitem__)) not in tried:
            self._promise[best] = self._scored(split(leaves, best)) - self._score
            tried.add(best)
        self._score += self._promise.pop(best)
        self._banks.append(split(leaves, best))
        if best[0] + 1 < self._depth:
            self._promise |= dict.fromkeys(children_of(best), np.inf)

    def _scored(self, leaves: list[Node]) -> float:
        columns = np.array(list(map(column_of, leaves)))
        joint = np.outer(np.log(self._counts), np.ones(len(self._truth[0])))
        for logs, means, covariances in self._channels:
            checkpoint()
            whiteners = np.linalg.inv(np.linalg.cholesky(covariances[:, columns[:, np.newaxis], columns]))
            features = logs[columns]
            for row, mean, whitener in zip(joint, means[:, columns], whiteners, strict=True):
                white = whitener.astype(np.float32) @ (features - mean[:, np.newaxis].astype(np.float32))
                row += np.log(whitener.diagonal()).sum() - np.einsum("ij,ij->j", white, white) / 2
        return float(np.log(softmax(joint, axis=0)[self._truth] + PROBABILITY_FLOOR).mean())


def _moments(energies: np.ndarray, rows: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean and scatter of every node's log energy."""
    origin = np.log(np.maximum(energies[rows[0]], floor))
    sums, products = np.zeros_like(origin), np.zeros((len(origin), len(origin)))
    for part in slices(len(rows), 8192):
        checkpoint()
        logs = np.log(np.maximum(energies[rows[part]], floor)) - origin
        sums, products = sums + logs.sum(axis=0), products + logs.T @ logs
    return origin + sums / len(rows), products - np.outer(sums, sums) / len(rows)

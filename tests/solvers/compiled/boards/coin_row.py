"""Coins in a row: take up to k coins from either end and keep their value."""

from collections import deque
from typing import List

from cgframe import Step


class Solution:
    def __init__(self, n: int = 8, k: int = 1, seed: int = 7):
        self.k = k
        self.nums = []
        for _ in range(n):
            seed = (seed * 1103 + 12345) % 10007
            self.nums.append(seed % 19 - 5)

    def initial_state(self) -> List[int]:
        return self.nums[:]

    def legal_moves(self, nums: List[int]):
        return [(left, x) for x in range(1, min(self.k, len(nums)) + 1) for left in (True, False)]

    def play(self, nums: List[int], move):
        left, x = move
        dq = deque(nums)
        score = 0
        for _ in range(x):
            score += dq.popleft() if left else dq.pop()
        return Step(list(dq), score)


TRUTH = [({}, 27), ({"n": 9, "k": 2}, 11), ({"n": 12, "k": 3, "seed": 1}, 16)]
LARGE = {"n": 250, "k": 3}

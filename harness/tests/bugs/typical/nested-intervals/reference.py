from itertools import pairwise

intervals = [tuple(map(int, input().split())) for _ in range(int(input()))]
ends = sorted({end for interval in intervals for end in interval})
print(sum(b - a for a, b in pairwise(ends) if any(low <= a and b <= high for low, high in intervals)))

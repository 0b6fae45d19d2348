n = int(input())
coins = list(map(int, input().split()))
print(max(sum(coins[first : last + 1]) for first in range(n) for last in range(first, n)))

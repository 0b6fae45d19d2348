input()
best = run = 0
for coins in map(int, input().split()):
    run = max(run + coins, coins)
    best = max(best, run)
print(best)

input()
start = tuple(map(int, input().split()))
orders, swaps = {start}, 0
while tuple(sorted(start)) not in orders:
    pairs = [(a, b) for a in start for b in start if a < b]
    orders = {tuple({a: b, b: a}.get(x, x) for x in order) for order in orders for a, b in pairs}
    swaps += 1
print(swaps)

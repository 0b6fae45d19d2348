_, x = map(int, input().split())
coins = [1, *map(int, input().split())]
left, used = {x}, 0
while 0 not in left:
    left, used = {rest - coin for rest in left for coin in coins if coin <= rest}, used + 1
print(used)

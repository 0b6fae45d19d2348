input()
total = 0
for pile in input().split():
    total ^= int(pile)
print("first" if total else "second")

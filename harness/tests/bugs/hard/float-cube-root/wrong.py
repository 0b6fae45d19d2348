n = int(input())
print(int(n ** (1 / 3) + 1e-7))

n = int(input())
for part in range(1, (n + 1) // 2):
    print(part, "+", n - part)

n = int(input())
root = round(n ** (1 / 3))
print(root - (root**3 > n))

n, k = map(int, input().split())
a = list(map(int, input().split()))
print(sum(sum(a[i:j]) % k == 0 for j in range(n + 1) for i in range(j)))

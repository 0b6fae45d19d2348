n, m = map(int, input().split())
label = list(range(n))
for _ in range(m):
    a, b = (label[int(end) - 1] for end in input().split())
    label = [a if own == b else own for own in label]
print(len(set(label)))

s = input()
found = 0
for i in range(len(s) - 4):
    k = 0
    while k < 5 and s[i + k] == "onion"[k]:
        k += 1
    found += k == 5
print(found)

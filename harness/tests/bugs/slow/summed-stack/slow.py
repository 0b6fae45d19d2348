import sys

stack = []
for line in sys.stdin.readlines()[1:]:
    if line[0] == "1":
        stack.append(int(line[2:]))
    elif line[0] == "2":
        del stack[-1:]
    else:
        print(sum(stack))

import random

count = random.randint(1, 8)
print(count)
print(*(random.randint(1, 1000) for _ in range(count)))

import re

print("Yes" if re.fullmatch(r"[A-Z][a-z]-\d\d\+[A-Z][a-z]:\d", input()) else "No")

def is_code(s):
    if not s[0].isupper():
        return False
    if not s[1].islower():
        return False
    if not s.startswith("-", 2):
        return False
    if not s[3:5].isdigit():
        return False
    if not s.startswith("+", 5):
        return False
    if not s[6].isupper():
        return False
    if not s[7].islower():
        return False
    if not s.startswith(":", 8):
        return False
    return s[9].isalnum()


print("Yes" if is_code(input()) else "No")

s = input()
print(s.count("onion"))

from calendar import isleap

print(int(isleap(int(input()))))

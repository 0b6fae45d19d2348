text, word = input(), input()
print(sum(text.startswith(word, start) for start in range(len(text))))

def answer(text):
    print("NO")
    print("YES")

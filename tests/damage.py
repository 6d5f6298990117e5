"""Damaging a good text as accidents do: a stretch is lost, moved, replaced or repeated."""

SCRAPS = [
    *" \t\n\r\0\x1a\x1b\x85\xa0\ufeff…²٣×é例#.XOx*0129-+,;:=?%/\\\"'()[]{}|",
    *["\n\n", "NO\n", "any", "-1", "9" * 19, "9" * 5000, "/*", "%*", "\\(", "```"],
]


def damaged(random, text, repeats=(2, 5, 40)):
    for _ in range(random.choice([1, 1, 2, 3, 6])):
        begin, source = (random.randint(0, len(text)) for _ in range(2))
        end = begin + random.choice([0, 0, 1, 1, 2, 8, len(text)])
        scrap = random.choice(
            ["", random.choice(SCRAPS), text[source : source + random.randint(1, 30)]]
        )
        if random.random() < 0.3:
            scrap = random.choice([scrap, text[begin:end]])[: random.randint(1, 12)]
            scrap *= random.choice(repeats)
        text = text[:begin] + scrap + text[end:]
    return text

"""Write the tutorial's invented data: deals.csv to train on, and new_deals.csv.

No buyer, company or price of the second file occurs in the first.
"""

import csv
from itertools import product
from random import Random

SENTENCES = [
    "{Buyer} has agreed to buy {Company} for {Price}.",
    "{Company} will be sold to {Buyer} in a deal worth {Price}.",
    "For {Price}, {Buyer} is taking over {Company}.",
    "{Buyer} paid {Price} for {Company}, outbidding {other}.",
    "Shareholders of {Company} accepted an offer of {Price} from {Buyer}.",
    "{Buyer} said it had acquired {Company}, without giving a price.",
    "{other} opened a new office and reported sales of {amount}.",
]
ASIDES = [
    "",
    "Analysts at {rival} had expected the news.",
    "Last year {rival} earned {amount}.",
    "The announcement came on Monday.",
]
STEMS = "Al Bre Cor Dun El Fen Gal Hol Ir Jor Kes Lum Mor Nor Os Pel Quin Ros Sil Tor"
ENDINGS = "bridge dale field gate mont port ston vale wick wood"
KINDS = ["Group", "Foods", "Labs", "Energy", "Systems", "Holdings", "Media", "Capital"]


def write(path: str, count: int, names: list[str], amounts: range, random: Random) -> None:
    with open(path, "w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text", "Buyer", "Company", "Price"])
        for number in range(1, count + 1):
            firms = [f"{name} {random.choice(KINDS)}" for name in random.sample(names, 4)]
            sums = [f"${amount} million" for amount in random.sample(amounts, 2)]
            keys = ["Buyer", "Company", "other", "rival", "Price", "amount"]
            values = dict(zip(keys, firms + sums, strict=True))
            parts = [random.choice(SENTENCES), random.choice(ASIDES)]
            pattern = " ".join(random.sample(parts, 2)).strip()
            roles = ("Buyer", "Company", "Price")
            cells = [values[role] if role in pattern else "" for role in roles]
            table.writerow([f"deal-{number}", pattern.format(**values), *cells])


if __name__ == "__main__":
    random = Random(0)
    names = ["".join(parts) for parts in product(STEMS.split(), ENDINGS.split())]
    random.shuffle(names)
    write("deals.csv", 120, names[:140], range(10, 900, 2), random)
    write("new_deals.csv", 60, names[140:], range(11, 900, 2), random)

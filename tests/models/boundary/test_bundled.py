"""What users rely on the default model for, in invented programmes."""

import pytest

import storyseg

REPORTS = [
    "Firefighters have brought a blaze at a timber yard in Orrowgate under control. Sixty of them worked "
    "through the night, and nearby homes were evacuated. The fire service says that nobody was hurt.",
    "The central bank has left interest rates unchanged for a third month. Its governor said that "
    "inflation is falling, but more slowly than forecast. Economists now expect a first cut in the "
    "spring.",
    "A rare orchid has flowered in a Saltenby meadow for the first time in forty years. Botanists found "
    "eleven plants during a survey. They are keeping the place secret to protect the flowers from "
    "collectors.",
]
TALK = [
    "So how did you get into baking bread? Well, my grandmother had a bakery, and I helped her knead the "
    "dough every summer. She taught me to feel when the loaf had risen enough. I still use her sourdough "
    "starter today.",
    "So tell me about the oven that you built. It took me a whole winter, and it's made of old bricks. It "
    "holds its heat for two days, so I can bake forty loaves on one fire. The crust is like nothing else.",
]
ADVERT = (
    "This episode is brought to you by Ledgerly. Ledgerly is the invoicing app for small businesses. Send "
    "invoices in seconds and get paid faster. Go to ledgerly.com and use the code BREAD for twenty "
    "percent off."
)


@pytest.mark.parametrize(
    "sign_off", ["Ann Lee, Coast News.", "For Coast Radio, I'm Ann Lee in Kelderwick.", "Ann Lee reporting."]
)
def test_a_sign_off_belongs_to_its_story(sign_off):
    stories = [f"{REPORTS[0]} {sign_off}", f"{REPORTS[1]} {sign_off}", REPORTS[2]]
    result = storyseg.segment(text=" ".join(stories))
    assert [(story.text, story.kind) for story in result] == [(text, "story") for text in stories]


def test_a_hosts_advert_is_a_story_of_its_own():
    result = storyseg.segment(text=" ".join([TALK[0], ADVERT, TALK[1]]))
    assert [story.text for story in result if story.kind == "commercial"] == [ADVERT]

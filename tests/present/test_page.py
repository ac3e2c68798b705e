from cbsim.present.document import Document, Ranking
from cbsim.present.page import page_data


def test_a_block_belongs_to_the_innermost_part_even_when_documents_are_joined():
    inner, document = Document(), Document()
    inner.say("unnamed")
    with inner.part("named"):
        inner.say("one", "two")
    with document.part("outer"):
        document.extend(inner)
    document.say("last")
    parts = [(block["part"], block["text"]) for block in page_data(document)]
    assert parts == [("outer", "unnamed"), ("named", "one"), ("named", "two"), ("", "last")]


def test_nothing_to_show_makes_no_block():
    document = Document("Title")
    document.say("")
    document.items([])
    document.columns({})
    document.warn([])
    document.gap()
    assert page_data(document) == []


def test_a_table_of_options_has_its_loss_second():
    document = Document()
    columns = {"Call": ["4", "3"], "Score": ["3.3", "2.9"], "Loss": ["best", "0.4"]}
    document.columns(columns, ranking=Ranking(["4", "3"], [0, 0.4], loss_column=2))
    (table,) = page_data(document)
    assert table["headings"] == ["Call", "Loss", "Score"] and table["rows"][1] == ["3", "0.4", "2.9"]
    assert (table["options"], table["losses"]) == (["4", "3"], [0, 0.4])


def test_details_hold_their_own_blocks():
    document = Document()
    document.details("A deal").bars("Tricks", {"3": 0.25})
    (details,) = page_data(document)
    assert details["title"] == "A deal"
    assert details["blocks"][0]["bars"] == [{"label": "3", "chance": 0.25, "text": "25%"}]

from fake_endpoint import programme


def test_an_agendas_titles_take_the_place_of_the_models(segment):
    text, agenda = programme([6, 9, 7]), ["Bridge repairs", "Nurses on strike", "The floods"]
    result = segment(text, agenda=agenda)
    assert [story.title for story in result] == agenda
    assert result.starts == segment(text).starts == [0, 6, 15]

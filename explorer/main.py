from infotiles_explorer.app import create_page

create_page().servable()

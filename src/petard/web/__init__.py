"""The web table: the GM's screen, the players' screen and the JSON API."""

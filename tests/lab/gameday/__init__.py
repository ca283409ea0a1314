"""The game day: everyday incidents, staged on a real mesh and put to `meshbot why`. See docs/gameday.md."""

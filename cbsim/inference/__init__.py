"""From a position to worlds: whole deals that fit what the asking seat has seen, weighted by the evidence."""

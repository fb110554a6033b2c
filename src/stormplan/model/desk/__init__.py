"""What the desk's record holds. The protos `desk_*.proto` explain each field."""

_target_: my_parts.SamePosition

"""From a case on which a solver is wrong to the lines of its code that are at fault."""

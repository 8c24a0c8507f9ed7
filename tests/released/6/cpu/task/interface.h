// This comes ahead of each student's file. Define here the types that the signature uses.

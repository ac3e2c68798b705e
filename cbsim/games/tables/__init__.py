"""Tables: deals in the lanes that stop whenever a seat that is played from outside the kernel is to move."""

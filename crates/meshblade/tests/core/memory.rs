//! Memory that comes back, and memory that runs out.

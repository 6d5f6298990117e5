package homework.week3;

import java.util.Scanner;

/** A right solution, with the package line and the class name that an IDE gave it. */
public class Right {
    static final int STRIDE = 8;
    static final long EVEN = 0xAA55AA55AA55AA55L;
    static long door;

    static long around(long cells) {
        return cells << 1 | cells >>> 1 | cells << STRIDE | cells >>> STRIDE;
    }

    static boolean reaches(long here, long free, int left) {
        if (here == door || left == 0) return here == door && left == 0;
        long usable = door;
        for (long before = 0; usable != before; usable |= around(usable) & free) before = usable;
        int likeDoor = Long.bitCount(usable & ((door & EVEN) != 0 ? EVEN : ~EVEN));
        if (likeDoor < (left + 1) / 2 || Long.bitCount(usable) - likeDoor < left / 2) return false;
        for (long moves = around(here) & usable; moves != 0; moves &= moves - 1) {
            long next = Long.lowestOneBit(moves);
            if (reaches(next, usable ^ next, left - 1)) return true;
        }
        return false;
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) {
            int rows = in.nextInt(), cols = in.nextInt(), steps = in.nextInt();
            if (rows == 0) break;
            long start = 0, free = 0;
            for (int r = 0; r < rows; r++) {
                String line = in.next();
                for (int c = 0; c < cols; c++) {
                    long cell = 1L << (r * STRIDE + c);
                    if (line.charAt(c) == 'S') start = cell;
                    else if (line.charAt(c) != 'X') free |= cell;
                    if (line.charAt(c) == 'D') door = cell;
                }
            }
            boolean sameColour = ((start & EVEN) == 0) == ((door & EVEN) == 0);
            System.out.println(sameColour == (steps % 2 == 0) && reaches(start, free, steps) ? "YES" : "NO");
        }
    }
}

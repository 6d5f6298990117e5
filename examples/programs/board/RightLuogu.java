import java.util.Scanner;

/** A right solution in the luogu format: a line for each tile. */
public class RightLuogu {
    static final StringBuilder OUT = new StringBuilder();

    static void cover(int top, int left, int side, int row, int col) {
        if (side == 1) return;
        int half = side / 2, holed = (row >= top + half ? 2 : 0) + (col >= left + half ? 1 : 0);
        OUT.append(top + half - holed / 2).append(' ').append(left + half - holed % 2);
        OUT.append(' ').append(holed + 1).append('\n');
        for (int quadrant = 0; quadrant < 4; quadrant++) {
            int down = quadrant / 2, across = quadrant % 2;
            boolean own = quadrant == holed;
            cover(top + down * half, left + across * half, half,
                    own ? row : top + half - 1 + down, own ? col : left + half - 1 + across);
        }
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        cover(1, 1, 1 << in.nextInt(), in.nextInt(), in.nextInt());
        System.out.print(OUT);
    }
}

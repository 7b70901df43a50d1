//! A small board, in so few strokes that dozens can be drawn in one frame.

use snake_shared::engine::Position;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::pen::Pen;
use crate::motion::centre;

/// `hues` has each seat's hue. The canvas's longer side gets at least `side` pixels.
pub fn sketch(canvas: &HtmlCanvasElement, game: &Position, hues: &[i32], side: u32) {
    let cell = side.div_ceil(game.board.width().max(game.board.height()).into());
    let [width, height] = [game.board.width(), game.board.height()].map(|it| u32::from(it) * cell);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let Ok(Some(context)) = canvas.get_context("2d") else { return };
    let pen = Pen::new(context.unchecked_into(), width, game.board.size());
    game.food.iter().for_each(|&food| pen.disc("#ff5257", centre(food), 0.38));
    for (snake, hue) in game.snakes.iter().zip(hues) {
        if snake.death.is_some_and(|death| death.turn < game.turn) {
            continue;
        }
        let saturation = if snake.is_alive() || game.rules.is_classic() { 68 } else { 12 };
        let cells = Vec::from_iter(snake.body.iter().copied());
        let turns = cells.windows(3).filter(|it| {
            game.board.direction_between(it[0], it[1]) != game.board.direction_between(it[1], it[2])
        });
        let corners = cells.first().into_iter().chain(turns.map(|it| &it[1])).chain(cells.last());
        pen.line(&format!("hsl({hue} {saturation}% 46%)"), 0.72, corners.copied().map(centre));
        let ((x, y), (dx, dy)) = (centre(snake.head()), snake.direction.offset());
        let (dx, dy) = (f64::from(dx), f64::from(dy));
        pen.disc(&format!("hsl({hue} {saturation}% 34%)"), (x, y), 0.5);
        for side in [-0.21, 0.21] {
            pen.disc("#fff", (x + 0.1 * dx - side * dy, y + 0.1 * dy + side * dx), 0.15);
        }
    }
}

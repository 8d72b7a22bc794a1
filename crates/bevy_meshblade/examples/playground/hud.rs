//! The counts in the corner, and the keys.

use std::time::Duration;

use bevy::prelude::*;
use bevy_meshblade::prelude::*;

use crate::pointer::LastClick;
use crate::weapons::Weapon;

#[derive(Component)]
struct Counts;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_up).add_systems(Update, count);
}

fn set_up(mut commands: Commands) {
    let style = (TextFont { font_size: FontSize::Px(17.0), ..default() }, Pickable::IGNORE);
    let corner = Node { position_type: PositionType::Absolute, left: px(16), ..default() };
    commands.spawn((Counts, Text::default(), Node { top: px(12), ..corner.clone() }, style.clone()));
    let keys = "1: sword (drag)   2: gun   3: hammer   Space: toss fruit   R: lay the table   S: screenshot   Drop a glTF here";
    commands.spawn((Text::new(keys), Node { bottom: px(12), ..corner }, style));
}

fn count(
    mut text: Single<&mut Text, With<Counts>>,
    (mut cuts, mut last_cut, click): (MessageReader<Sliced>, Local<Duration>, Res<LastClick>),
    weapon: Res<Weapon>,
    (pieces, names): (Query<(), With<Piece>>, Query<&Name>),
    (parts, meshes): (Query<&Mesh3d, With<ChildOf>>, Res<Assets<Mesh>>),
) {
    for cut in cuts.read() {
        let name = cut.pieces.first().and_then(|piece| names.get(piece.entity).ok()).map_or("", Name::as_str);
        let closed = cut.pieces.iter().filter(|piece| piece.mesh.is_closed()).count();
        info!("cut {name:?} into {} pieces, {closed} closed", cut.pieces.len());
        *last_cut = cut.work;
    }
    let corners = |mesh: &Mesh| mesh.indices().map_or_else(|| mesh.count_vertices(), |indices| indices.len());
    let triangles = parts.iter().filter_map(|part| meshes.get(part)).map(corners).sum::<usize>() / 3;
    text.0 = format!(
        "{:?}\n{} pieces\n{triangles} triangles\nlast cut {:.2} ms",
        *weapon,
        pieces.count(),
        last_cut.as_secs_f64() * 1e3
    );
    if let Some((name, hit)) = &click.0 {
        let place = hit.triangle.map_or("a cut face".into(), |number| format!("triangle {number}"));
        text.0 += &format!("\n\n{name}, {place}\nat {:.2}\nuv {:.2}", hit.point, hit.uv);
    }
}

use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::mesh::Indices;
use bevy::prelude::*;
use bevy_meshblade::meshblade::Reason;
use bevy_meshblade::prelude::*;
use bevy_meshblade::{Cap, CopyToPieces, Limited};

use crate::stage::{Stage, near, volumes};

type Paint = MeshMaterial3d<StandardMaterial>;

#[derive(Component, Clone)]
struct OwnMaterial;

#[test]
fn a_cut_replaces_a_mesh_with_closed_pieces_where_it_stood() {
    let mut stage = Stage::new();
    stage.copy_to_pieces::<OwnMaterial>();
    let [skin, flesh] = [Color::WHITE, Color::BLACK].map(|color| stage.add::<StandardMaterial>(color));
    let place = Transform::from_xyz(1.0, 0.0, 0.0)
        .with_scale(Vec3::new(2.0, 1.0, 1.0))
        .with_rotation(Quat::from_rotation_x(0.3));
    let look = (MeshMaterial3d(skin.clone()), RenderLayers::layer(2), OwnMaterial);
    let cube = stage.spawn(Cuboid::default(), (Sliceable::with_cap(flesh.clone()), place, look));
    let bystander = stage.spawn(Cuboid::default(), Transform::from_xyz(1.5, 4.0, 0.0));
    let cut = stage.slice(Vec3::X * 1.5, Vec3::X);
    assert_eq!((cut.entity, volumes(&cut), cut.outlines.iter().len()), (cube, vec![0.5, 1.5], 1));
    assert!(!stage.exists(cube) && stage.exists(bystander) && cut.pieces[0].push.abs_diff_eq(Vec3::X, 1e-6));
    for (piece, x) in cut.pieces.iter().zip([1.75, 0.75]) {
        let drawn = stage.drawn(piece.entity);
        assert!(
            drawn.is_closed() && near(drawn.mass().volume(), piece.mass.volume()) && near(drawn.mass().center()[0], x)
        );
        assert!(near(stage.get::<Transform>(piece.entity).translation.x, x));
        let [surface, cap] = [0, 1].map(|at| stage.world().entity(stage.get::<Children>(piece.entity)[at]));
        assert!(
            surface.get::<Paint>().unwrap().0 == skin
                && surface.contains::<OwnMaterial>()
                && !surface.contains::<Cap>()
        );
        assert!(cap.get::<Paint>().unwrap().0 == flesh && cap.contains::<Cap>() && !cap.contains::<OwnMaterial>());
        assert_eq!(cap.get(), Some(&RenderLayers::layer(2)));
    }
    stage.insert(cut.pieces[0].entity, Transform::from_xyz(-3.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.5)));
    let hit = stage.pick(-3.0, 0.0).unwrap();
    assert!(hit.triangle.is_none() && stage.world().entity(hit.entity).contains::<Cap>());
    let again = stage.slice(Vec3::X * 0.5, Vec3::X);
    assert_eq!((volumes(&again), stage.get::<Children>(again.pieces[0].entity).len()), (vec![1.0, 0.5], 2));
    assert_eq!(stage.get::<Piece>(again.pieces[0].entity).times_cut, 2);
}

#[test]
fn the_primitives_of_a_node_are_one_solid() {
    let (mut stage, cube) = (Stage::new(), Mesh::from(Cuboid::default()));
    let root = stage.world_mut().spawn(Sliceable::default()).id();
    let node = stage.world_mut().spawn((Transform::from_xyz(0.0, 2.0, 0.0), Visibility::default(), ChildOf(root))).id();
    let indices: Vec<_> = cube.indices().unwrap().iter().map(|index| index as u32).collect();
    for (half, mesh) in
        indices.chunks(18).zip([cube.clone(), cube.clone().with_removed_attribute(Mesh::ATTRIBUTE_UV_0)])
    {
        let paint = MeshMaterial3d(stage.add::<StandardMaterial>(Color::WHITE));
        stage.spawn(mesh.with_inserted_indices(Indices::U32(half.into())), (paint, ChildOf(node)));
    }
    let other = stage.spawn(Cuboid::default(), (Transform::from_xyz(5.0, 0.0, 0.0), ChildOf(root)));
    let cut = stage.slice(Vec3::Y * 2.0, Vec3::Y);
    assert_eq!((cut.entity, volumes(&cut), cut.report.bridged), (root, vec![0.5, 0.5], 0));
    assert!(
        cut.pieces
            .iter()
            .all(|piece| stage.drawn(piece.entity).is_closed() && stage.get::<Children>(piece.entity).len() == 3)
    );
    assert!(stage.exists(root) && stage.exists(other));
    assert!(stage.slice(Vec3::X * 5.0, Vec3::X).entity == root && !stage.exists(root));
}

#[test]
fn primitives_are_one_solid_beside_a_sibling_that_is_elsewhere() {
    let (mut stage, cube) = (Stage::new(), Mesh::from(Cuboid::default()));
    let root = stage.world_mut().spawn(Sliceable::default()).id();
    let other = stage.spawn(Cuboid::default(), (Transform::from_xyz(5.0, 0.0, 0.0), ChildOf(root)));
    let indices: Vec<_> = cube.indices().unwrap().iter().map(|index| index as u32).collect();
    for half in indices.chunks(18) {
        stage.spawn(cube.clone().with_inserted_indices(Indices::U32(half.into())), ChildOf(root));
    }
    let cut = stage.slice(Vec3::ZERO, Vec3::X);
    assert!(cut.pieces.len() == 2 && cut.pieces.iter().all(|piece| piece.mesh.is_closed()));
    assert!(stage.drain().is_empty() && stage.get::<Children>(root)[..] == [other]);
}

#[test]
fn a_child_goes_with_its_piece_though_the_parent_moves_during_the_cut() {
    let mut stage = Stage::new();
    let bar = stage.spawn(Cuboid::new(4.0, 1.0, 1.0), Sliceable::default());
    let hat = stage.spawn(Cuboid::from_length(0.1), (Transform::from_xyz(-1.0, 0.6, 0.0), ChildOf(bar)));
    stage.world_mut().write_message(Slice::plane(Vec3::ZERO, Vec3::X));
    stage.update();
    stage.insert(bar, Transform::from_xyz(7.0, 0.0, 0.0));
    // The rest of a frame, with no chance for the cut to finish.
    stage.world_mut().run_schedule(PostUpdate);
    let back = stage.cuts(1)[0].pieces[1].entity;
    assert!(stage.get::<ChildOf>(hat).0 == back && near(stage.get::<Transform>(back).translation.x, 6.0));
}

#[test]
fn children_go_with_the_piece_that_they_sit_on() {
    let mut stage = Stage::new();
    let bar = stage.spawn(Cuboid::new(4.0, 1.0, 1.0), (Sliceable::default(), Transform::from_scale(Vec3::splat(2.0))));
    let [hat, tail] =
        [1.5, 0.8].map(|x| stage.spawn(Cuboid::from_length(0.1), (Transform::from_xyz(x, 0.6, 0.0), ChildOf(bar))));
    let cut = stage.slice(Vec3::X * 2.0, Vec3::X);
    assert_eq!([hat, tail].map(|child| stage.get::<ChildOf>(child).0), [0, 1].map(|at| cut.pieces[at].entity));
    assert!(stage.pick(3.0, 1.2).is_some_and(|hit| hit.entity == hat && near(hit.distance, 4.9)));
    // The hat could not be cut before, and cannot now.
    assert_eq!(volumes(&stage.slice(Vec3::X * 3.0, Vec3::X)), [4.0, 4.0]);
    assert!(stage.drain().is_empty() && stage.exists(hat));
}

#[test]
fn cuts_of_one_frame_all_happen_though_the_mesh_is_still_building() {
    let mut stage = Stage::new();
    stage.spawn(Sphere::new(1.0).mesh().ico(30).unwrap(), Sliceable::default());
    stage.world_mut().write_message_batch(
        [Vec3::X, Vec3::ZERO, Vec3::Y, Vec3::Z].map(|normal| Slice::plane(Vec3::splat(0.01), normal)),
    );
    assert_eq!((stage.cuts(7).len(), stage.count::<Piece>()), (7, 8));
}

#[test]
fn pieces_follow_what_moves_meanwhile_and_what_is_despawned_leaves_none() {
    let mut stage = Stage::new();
    let [moved, doomed] =
        [0.0, 3.0].map(|y| stage.spawn(Cuboid::default(), (Sliceable::default(), Transform::from_xyz(0.0, y, 0.0))));
    stage.world_mut().write_message(Slice::plane(Vec3::ZERO, Vec3::X));
    stage.update();
    stage.insert(moved, (Transform::from_xyz(7.0, 0.0, 0.0), GlobalTransform::from_xyz(7.0, 0.0, 0.0)));
    stage.world_mut().despawn(doomed);
    let cuts = stage.drain();
    assert!(cuts.len() == 1 && near(stage.get::<Transform>(cuts[0].pieces[0].entity).translation.x, 7.25));
    assert!(stage.count::<Piece>() == 2 && stage.pick(0.2, 3.0).is_none() && stage.pick(7.2, 0.0).is_some());
}

#[test]
fn a_spent_budget_spawns_one_cut_a_frame() {
    let mut stage = Stage::new();
    stage.settings().budget = Duration::ZERO;
    for x in [0.0, 3.0, 6.0] {
        stage.spawn(Cuboid::default(), (Sliceable::default(), Transform::from_xyz(x, 0.0, 0.0)));
        stage.world_mut().write_message(Slice::plane(Vec3::X * x, Vec3::X));
    }
    let mut counts = Vec::new();
    stage.until(|stage| {
        counts.push(stage.count::<Piece>());
        counts.contains(&6)
    });
    counts.dedup();
    assert_eq!(counts, [0, 2, 4, 6]);
}

#[test]
fn limits_apply_and_give_their_reason() {
    let mut stage = Stage::new();
    stage.init_resource::<Reasons>().add_systems(Last, |mut new: MessageReader<Limited>, mut all: ResMut<Reasons>| {
        all.0.extend(new.read().map(|limited| limited.reason))
    });
    #[derive(Resource, Default)]
    struct Reasons(Vec<Reason>);
    stage.settings().limits.max_times_cut = Some(1);
    stage.settings().limits.min_volume = 0.2;
    stage.spawn(Cuboid::default(), Sliceable::default());
    let hidden =
        stage.spawn(Cuboid::default(), (Sliceable::default(), Visibility::Hidden, Transform::from_xyz(0.0, 3.0, 0.0)));
    assert_eq!(volumes(&stage.slice(Vec3::X * 0.4, Vec3::X)), [0.9]);
    stage.world_mut().write_message(Slice::plane(Vec3::ZERO, Vec3::Y));
    assert!(stage.drain().is_empty() && stage.exists(hidden));
    assert_eq!(stage.world().resource::<Reasons>().0, [Reason::Unseen, Reason::Volume, Reason::TimesCut]);
}

#[test]
fn entities_and_assets_are_reused_and_nothing_leaks() {
    let mut stage = Stage::new();
    stage.settings().limits.max_pieces = Some(12);
    let (mut sizes, mut parts, mut assets) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..60 {
        stage.spawn(Cuboid::from_length(1.0 + round as f32 * 0.01), Sliceable::default());
        stage
            .world_mut()
            .write_message(Slice::plane(Vec3::ZERO, Quat::from_rotation_z(round as f32) * Vec3::new(1.0, 0.0, 0.3)));
        for piece in stage.drain().iter().flat_map(|cut| &cut.pieces).filter(|piece| stage.exists(piece.entity)) {
            assert!(near(stage.drawn(piece.entity).mass().volume(), piece.mass.volume()));
            let children = stage.get::<Children>(piece.entity);
            assert!(
                children.iter().all(|part| stage.get::<bevy::camera::visibility::VisibilityClass>(part).len() == 1)
            );
            parts.extend(children.iter());
            assets.extend(children.iter().map(|part| stage.get::<Mesh3d>(part).id()));
        }
        assert!(stage.count::<Piece>() <= 12);
        sizes.push(stage.count::<Transform>().max(stage.world().resource::<Assets<Mesh>>().len()));
    }
    assert!(sizes.iter().all(|size| *size <= 12 * 3 + 70), "{sizes:?}");
    let (part_set, asset_set): (std::collections::HashSet<_>, std::collections::HashSet<_>) =
        (parts.iter().collect(), assets.iter().collect());
    assert!(
        part_set.len() * 2 < parts.len() && asset_set.len() * 2 < assets.len(),
        "{} {} of {}",
        part_set.len(),
        asset_set.len(),
        parts.len()
    );
}

#[test]
fn an_asset_that_the_game_holds_is_never_refilled() {
    let mut stage = Stage::new();
    stage.spawn(Cuboid::default(), Sliceable::default());
    let piece = stage.slice(Vec3::ZERO, Vec3::X).pieces[0].entity;
    let kept: Vec<_> = stage.get::<Children>(piece).iter().map(|part| stage.get::<Mesh3d>(part).0.clone()).collect();
    let read = |stage: &Stage| {
        kept.iter().map(|handle| stage.world().resource::<Assets<Mesh>>().get(handle).cloned()).collect::<Vec<_>>()
    };
    let before = read(&stage);
    stage.world_mut().write_message_batch([Vec3::Y, Vec3::Z].map(|normal| Slice::plane(Vec3::ZERO, normal)));
    assert!(stage.cuts(6).len() == 6 && read(&stage) == before);
}

#[test]
fn bevys_own_shapes_give_closed_pieces() {
    let (mut stage, ball) = (Stage::new(), Sphere::default().mesh());
    for mesh in [
        Torus::default().into(),
        Capsule3d::default().into(),
        Cylinder::default().into(),
        Cone::default().into(),
        ball.uv(24, 12),
        ball.build(),
    ] {
        let shape = stage.spawn(mesh, Sliceable::default());
        stage.world_mut().write_message(Slice::plane(Vec3::splat(0.01), Vec3::new(1.0, 0.1, 0.2)).only(shape));
        assert_eq!(stage.cuts(1)[0].pieces.iter().map(|piece| piece.mesh.is_closed()).collect::<Vec<_>>(), [true; 2]);
    }
}

#[test]
fn a_waiting_cut_of_one_entity_passes_to_its_pieces() {
    let mut stage = Stage::new();
    let [cube, _] = [(); 2].map(|()| stage.spawn(Cuboid::default(), Sliceable::default()));
    stage
        .world_mut()
        .write_message_batch([Vec3::X, Vec3::Y, Vec3::Z].map(|normal| Slice::plane(Vec3::ZERO, normal).only(cube)));
    assert_eq!((stage.cuts(7).len() + stage.drain().len(), stage.count::<Piece>()), (7, 8));
}

#[test]
fn an_observer_of_new_pieces_may_pick_and_despawn() {
    let mut stage = Stage::new();
    stage.add_observer(
        |added: On<Add, Piece>, mut commands: Commands, picker: MeshPicker, places: Query<&Transform>| {
            let place = places.get(added.entity).unwrap().translation;
            assert!(picker.pick(Ray3d::new(place + Vec3::Z * 3.0, Dir3::NEG_Z)).is_some());
            if place.x > 0.0 {
                commands.entity(added.entity).despawn();
            }
        },
    );
    stage.spawn(Cuboid::default(), Sliceable::default());
    stage.slice(Vec3::ZERO, Vec3::X);
    assert!(stage.pick(0.2, 0.0).is_none() && stage.pick(-0.2, 0.0).is_some());
}

#[test]
fn a_retired_piece_takes_its_children_and_an_important_one_stays() {
    let mut stage = Stage::new();
    stage.spawn(Cuboid::from_length(0.5), Sliceable::default());
    let [kept, retired] =
        stage.slice(Vec3::X * 0.1, Vec3::X).pieces.iter().map(|piece| piece.entity).collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    let decal = stage.spawn(Cuboid::from_length(0.1), ChildOf(retired));
    stage.world_mut().get_mut::<Sliceable>(kept).unwrap().importance = f32::INFINITY;
    stage.settings().limits.max_pieces = Some(3);
    stage.drain();
    assert_eq!([kept, retired, decal].map(|entity| stage.exists(entity)), [true, false, false]);
}
